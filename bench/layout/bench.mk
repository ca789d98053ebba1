BENCHES += bench-layout

bench-layout: all
	@tools/install-packages bench firmware
	python3 -B bench/layout/measure.py $(BUILD)
	python3 -B bench/layout/firmware.py $(BUILD)
