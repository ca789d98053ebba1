BENCHES += bench-layout

bench-layout: all
	@tools/install-packages bench
	python3 bench/layout/measure.py $(BUILD)
