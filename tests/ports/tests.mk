.PHONY: test-musl test-aarch64 test-ports

# The short run has what differs most between systems: task switches, stack scanning, atomics,
# thread-local storage, and taking the place of the C library's malloc.
PORT_TESTS = frame_task frame_unwind gc_stacks gc_threads heap_placement malloc_interface \
    malloc_lifetime malloc_pages malloc_static_program os_memory

# $(call test_port,NAME,TESTS): builds the library with tests/ports/NAME.cmake, and runs those tests, or all.
define test_port
	@tools/install-packages build test ports
	@cmake -S . -B $(BUILD)/$(1) --log-level=WARNING -DSTRATA_TESTS=ON -DSTRATA_WERROR=ON \
	    -DCMAKE_TOOLCHAIN_FILE=tests/ports/$(1).cmake $(CMAKE_FLAGS)
	@cmake --build $(BUILD)/$(1) -j $(JOBS) --target $(or $(2),all)
	@ctest --test-dir $(BUILD)/$(1) -j $(JOBS) --output-on-failure --no-tests=error \
	    $(if $(2),-R "^($$(echo $(2) | tr ' ' '|'))$$")
endef

test-musl:
	$(call test_port,musl)

test-aarch64: all
	$(call test_port,aarch64)
	python3 -B tests/ports/pascal_test.py $(BUILD)/strata $(BUILD)/aarch64

test-ports: all
	$(call test_port,musl,$(PORT_TESTS))
	$(call test_port,aarch64,$(PORT_TESTS))
	python3 -B tests/ports/pascal_test.py $(BUILD)/strata $(BUILD)/aarch64 --brief
