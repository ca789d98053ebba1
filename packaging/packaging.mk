PREFIX ?= /usr/local

.PHONY: install deb

# Only copies when there is a build, so that `sudo make install` leaves no files of root's in it.
install: $(if $(wildcard $(BUILD)/strata),,all)
	@cmake --install $(BUILD) --prefix "$(abspath $(PREFIX))"

deb:
	@tools/install-packages package
	@$(MAKE) all BUILD=$(BUILD)/deb CMAKE_FLAGS="-DCMAKE_INSTALL_PREFIX=/usr \
	    -DSTRATA_ZSH_DIR=share/zsh/vendor-completions $(CMAKE_FLAGS)"
	@cd $(BUILD)/deb && cpack
