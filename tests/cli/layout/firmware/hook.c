extern volatile int number;

void hook(void) {
    volatile char buffer[200];
    buffer[0] = 1;
    number = buffer[0] != 0;
}
