.PHONY: test-musl test-aarch64

# $(call test_port,NAME): builds the library with tests/ports/NAME.cmake, and runs its tests.
define test_port
	@tools/install-packages build test ports
	@cmake -S . -B $(BUILD)/$(1) --log-level=WARNING -DSTRATA_TESTS=ON -DSTRATA_WERROR=ON \
	    -DCMAKE_TOOLCHAIN_FILE=tests/ports/$(1).cmake $(CMAKE_FLAGS)
	@cmake --build $(BUILD)/$(1) -j $(JOBS)
	@ctest --test-dir $(BUILD)/$(1) -j $(JOBS) --output-on-failure --no-tests=error $(2)
endef

test-musl:
	$(call test_port,musl)

test-aarch64: all
	$(call test_port,aarch64)
	python3 -B tests/ports/pascal_test.py $(BUILD)/strata $(BUILD)/aarch64
