/* A library that is opened late, for its data. */
__attribute__((visibility("default"))) void *plugin_slots[256];
