#include "pascal/ir/service.h"

#include <string.h>

#define NONE CLASS_NONE
#define SITE CLASS_SITE
#define INT CLASS_INT
#define REAL CLASS_REAL
#define REAL48 CLASS_REAL48
#define POINTER CLASS_POINTER
#define ADDRESS CLASS_ADDRESS
#define ROUTINE CLASS_ROUTINE
#define TEXT CLASS_TEXT

const ir_service_entry ir_services[SERVICE_COUNT] = {
    {.name = ""},
#define SERVICE(name, effects, result, ...) {#name, effects, result, {__VA_ARGS__}},
#include "pascal/ir/services.def"
#undef SERVICE
};

ir_service service_named(const char *name) {
    for (ir_service each = NO_SERVICE + 1; each < SERVICE_COUNT; each++) {
        if (strcmp(ir_services[each].name, name) == 0) {
            return each;
        }
    }
    return NO_SERVICE;
}
