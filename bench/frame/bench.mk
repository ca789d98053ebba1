BENCHES += bench-frame

FRAME_BENCH = $(CC) -std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra -Iinclude -pthread

bench-frame: all
	@mkdir -p $(BUILD)/bench/frame
	$(FRAME_BENCH) bench/frame/switch.c $(BUILD)/libstrata.a -o $(BUILD)/bench/frame/switch
	$(FRAME_BENCH) bench/frame/many_tasks.c $(BUILD)/libstrata.a -o $(BUILD)/bench/frame/many_tasks
	$(BUILD)/bench/frame/switch
	$(BUILD)/bench/frame/many_tasks
