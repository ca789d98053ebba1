// Virtual calls in two hierarchies, whose tables have functions at the same places.
namespace ui {

struct Named {
    virtual int name() const = 0;
};

struct Shape {
    virtual int area(int scale) const = 0;
    virtual void draw() const {
    }
};

struct Ring : Shape {
    int area(int scale) const override {
        return scale;
    }
};

struct Box : Named, Shape {
    int name() const override {
        volatile char buffer[3000];
        return buffer[0] = 1;
    }
    int area(int scale) const override {
        volatile char buffer[200];
        return buffer[0] = static_cast<char>(scale);
    }
};

struct Motor {
    virtual int spin(int speed) const {
        volatile char buffer[5000];
        return buffer[0] = static_cast<char>(speed);
    }
};

__attribute__((noinline)) int measure(const Shape &shape) {
    return shape.area(2) + 1;
}

const Ring ring;
const Box box;
const Motor motor;
const void *volatile objects[] = {&ring, static_cast<const Shape *>(&box), &motor};

} // namespace ui

int main() {
    return ui::measure(*static_cast<const ui::Shape *>(ui::objects[1]));
}
