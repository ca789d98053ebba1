# The short front of the CMake build. Each target first installs the packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

.PHONY: all test test-firmware bench-heap lint bench-malloc clean

all:
	@tools/install-packages build
	@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
	@cmake --build $(BUILD) -j $(JOBS)

test:
	@tools/install-packages build test
	@$(MAKE) all CMAKE_FLAGS="-DSTRATA_TESTS=ON $(CMAKE_FLAGS)"
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error

# The heaps as 32-bit and Cortex-M code. It needs an x86-64 host and the cross tools.
test-firmware: all
	@tools/install-packages firmware
	python3 tests/firmware/firmware_test.py $(BUILD)

lint:
	@tools/install-packages build test lint
	@cmake -S . -B $(BUILD) --log-level=WARNING -DSTRATA_TESTS=ON $(CMAKE_FLAGS)
	@cmake --build $(BUILD) --target strata_heap_joined
	@tools/lint $(BUILD)

# MALLOC_PEERS names more allocators to compare, each as LABEL=PATH.
MALLOC_RUNS ?= 5
MALLOC_PEERS ?=
SYSTEM_LIBRARIES = /usr/lib/$(shell $(CC) -print-multiarch)

bench-malloc: all
	@tools/install-packages bench
	python3 bench/malloc/compare.py -n $(MALLOC_RUNS) glibc=system \
	    strata=$(BUILD)/libstrata-malloc.so mimalloc=$(SYSTEM_LIBRARIES)/libmimalloc.so.2 \
	    jemalloc=$(SYSTEM_LIBRARIES)/libjemalloc.so.2 \
	    tcmalloc=$(SYSTEM_LIBRARIES)/libtcmalloc_minimal.so.4 $(MALLOC_PEERS)

bench-heap: all
	@tools/install-packages bench firmware
	python3 bench/heap/measure.py $(BUILD)

clean:
	rm -rf $(BUILD)
