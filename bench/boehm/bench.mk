BENCHES += bench-boehm

BOEHM_RUNS ?= 3
BOEHM_PROGRAMS = $(BUILD)/bench/boehm

.PHONY: boehm-programs
boehm-programs:
	@tools/install-packages boehm bench-boehm
	@mkdir -p $(BOEHM_PROGRAMS)
	@set -e; for name in trees lru window threads; do \
	    $(CC) -O2 -pthread bench/gc/peers/$$name.c -lgc -o $(BOEHM_PROGRAMS)/$$name; \
	done
	@$(CC) -O2 -shared -fPIC bench/boehm/parallel.c -lgc -o $(BOEHM_PROGRAMS)/parallel.so
	@cp bench/boehm/records.neko $(BOEHM_PROGRAMS) && nekoc $(BOEHM_PROGRAMS)/records.neko
	@crystal build --release --no-debug bench/boehm/index.cr -o $(BOEHM_PROGRAMS)/index
	@awk -f bench/boehm/table.awk > $(BOEHM_PROGRAMS)/table.html
	@guile -c '(compile-file "bench/boehm/sort.scm" #:output-file "$(BOEHM_PROGRAMS)/sort.go")'

bench-boehm: all boehm-programs
	python3 -B bench/boehm/compare.py -n $(BOEHM_RUNS) $(BUILD)
