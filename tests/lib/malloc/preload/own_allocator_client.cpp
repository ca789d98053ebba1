// Prints how much of its memory the program's own allocator was asked for.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

extern "C" std::size_t own_bytes();

int main() {
    std::size_t before = own_bytes();
    char *text = static_cast<char *>(reallocarray(strdup("hello"), 10, 10));
    std::vector<int> numbers(1000);
    delete[] new (std::nothrow) char[500];
    std::printf("%s %zu\n", text, own_bytes() - before);
    std::free(text);
}
