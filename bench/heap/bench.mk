BENCHES += bench-heap

bench-heap: all
	@tools/install-packages bench firmware
	python3 -B bench/heap/measure.py $(BUILD)
