FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= logs exercise calls ci elf thumb riscv fortran pascal

.PHONY: fuzz
fuzz:
	@tools/install-packages build test firmware fuzz
	@cmake -S . -B $(BUILD)/fuzz --log-level=WARNING -DCMAKE_C_COMPILER=clang -DSTRATA_TESTS=ON \
	    -DSTRATA_FUZZ=ON -DSTRATA_SANITIZE=address,undefined $(CMAKE_FLAGS)
	@cmake --build $(BUILD)/fuzz -j $(JOBS) --target strata
	tests/fuzz/run $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)
