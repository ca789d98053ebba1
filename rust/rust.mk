.PHONY: test-rust

# The crate in rust/. Any cargo from 1.63 on will do, so Debian's is installed only if none is found.
test-rust:
	@command -v cargo >/dev/null || tools/install-packages rust
	cargo test --offline --locked --manifest-path rust/Cargo.toml --target-dir $(BUILD)/rust
