# Debian's own clients of libgc, on the replacement.
.PHONY: test-boehm
test-boehm: all
	@tools/install-packages boehm
	python3 tests/boehm/clients_test.py $(BUILD)/boehm
