BENCHES += bench-check

bench-check: all
	@tools/install-packages bench bench-check
	python3 -B bench/check/compare.py $(BUILD)/strata
