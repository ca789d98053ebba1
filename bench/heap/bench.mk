BENCHES += bench-heap

bench-heap: all
	@tools/install-packages bench firmware
	python3 bench/heap/measure.py $(BUILD)
