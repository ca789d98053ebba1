BENCHES += bench-storage

bench-storage: all
	@tools/install-packages bench-gc
	python3 -B bench/storage/compare.py $(BUILD)/strata frames
	python3 -B bench/storage/compare.py $(BUILD)/strata collected
