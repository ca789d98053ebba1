BENCHES += bench-viewer

bench-viewer: all viewer/node_modules/.package-lock.json
	@tools/install-packages test
	BUILD=$(abspath $(BUILD)) node bench/viewer/measure.mjs
