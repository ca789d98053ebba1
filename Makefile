# The short front of the CMake build. Each target first installs the packages that it lacks.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
MAKEFLAGS += --no-print-directory

.PHONY: all test lint clean

all:
	@tools/install-packages build
	@cmake -S . -B $(BUILD) --log-level=WARNING $(CMAKE_FLAGS)
	@cmake --build $(BUILD) -j $(JOBS)

test:
	@tools/install-packages build test
	@$(MAKE) all CMAKE_FLAGS="-DSTRATA_TESTS=ON $(CMAKE_FLAGS)"
	@ctest --test-dir $(BUILD) -j $(JOBS) --output-on-failure --no-tests=error

lint:
	@tools/install-packages build test lint
	@cmake -S . -B $(BUILD) --log-level=WARNING -DSTRATA_TESTS=ON $(CMAKE_FLAGS)
	@tools/lint $(BUILD)

clean:
	rm -rf $(BUILD)
