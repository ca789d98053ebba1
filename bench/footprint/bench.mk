BENCHES += bench-footprint bench-programs

FOOTPRINT_PROGRAMS = $(BUILD)/bench/footprint

.PHONY: footprint-programs
footprint-programs:
	@tools/install-packages boehm
	@mkdir -p $(FOOTPRINT_PROGRAMS)
	@$(CC) -O1 -fno-builtin -pthread bench/footprint/malloc_cases.c -o $(FOOTPRINT_PROGRAMS)/malloc_cases
	@$(CC) -O1 -fno-builtin -pthread bench/footprint/libgc_cases.c -lgc -o $(FOOTPRINT_PROGRAMS)/libgc_cases

bench-footprint: all footprint-programs
	python3 -B bench/footprint/cases.py $(BUILD)

bench-programs: all
	@tools/install-packages bench bench-programs
	python3 -B bench/footprint/programs.py $(BUILD)
