// Builds, transforms and measures many paths, and keeps the last few thousand. It draws nothing.
struct shape {
    path outline;
    string name;
    real[] lengths;
}

shape[] kept = new shape[4000];
real total = 0;
for (int n = 0; n < 30000; ++n) {
    guide outline;
    for (int corner = 0; corner < 6; ++corner) {
        outline = outline -- (1 + n % 7) * dir(60 * corner + n);
    }
    shape each;
    each.outline = shift(n, 0) * (outline -- cycle);
    each.name = "shape " + string(n);
    each.lengths = sequence(new real(int i) { return abs(point(each.outline, i)); }, 6);
    kept[n % kept.length] = each;
    total += sum(each.lengths) + length(each.name);
}
write(total);
