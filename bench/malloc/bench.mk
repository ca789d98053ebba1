BENCHES += bench-malloc

# MALLOC_PEERS names more allocators to compare, each as LABEL=PATH.
MALLOC_RUNS ?= 5
MALLOC_PEERS ?=
SYSTEM_LIBRARIES = /usr/lib/$(shell $(CC) -print-multiarch)

bench-malloc: all
	@tools/install-packages bench
	python3 -B bench/malloc/compare.py -n $(MALLOC_RUNS) glibc=system \
	    strata=$(BUILD)/libstrata-malloc.so mimalloc=$(SYSTEM_LIBRARIES)/libmimalloc.so.2 \
	    jemalloc=$(SYSTEM_LIBRARIES)/libjemalloc.so.2 \
	    tcmalloc=$(SYSTEM_LIBRARIES)/libtcmalloc_minimal.so.4 $(MALLOC_PEERS)
