BENCHES += bench-layout

bench-layout: all
	@tools/install-packages bench firmware
	python3 bench/layout/measure.py $(BUILD)
	python3 bench/layout/firmware.py $(BUILD)
