#include "cli/view/encodings.h"

#include "cli/command.h"

#include <stb/stb_ds.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD };

/* The encodings of several bytes that browsers have, by iconv's names. */
static const struct {
    const char *label, *names;
} labels[] = {
    {"utf-8", " UTF-8 "},
    {"gb18030", " GB18030 GBK GB2312 CP936 MS936 WINDOWS-936 EUC-CN EUCCN "},
    {"big5", " BIG5 BIG-5 CP950 BIG5-HKSCS BIG5HKSCS "},
    {"shift_jis", " SHIFT_JIS SHIFT-JIS SJIS CP932 MS932 WINDOWS-31J "},
    {"euc-jp", " EUC-JP EUCJP "},
    {"euc-kr", " EUC-KR EUCKR CP949 UHC "},
};

static const char *label_of(const char *encoding) {
    char word[ENCODING_NAME_BYTES + 2];
    snprintf(word, sizeof word, " %s ", encoding);
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++) {
        if (strstr(labels[i].names, word) != NULL) {
            return labels[i].label;
        }
    }
    return NULL;
}

bool can_show_encodings(const pascal_outcome *compiled) {
    for (size_t i = 0; i < arrlenu(compiled->encodings); i++) {
        const char *encoding = compiled->encodings[i].name;
        if (label_of(encoding) == NULL && !has_single_bytes(encoding)) {
            command_error("a browser cannot show %s; convert the source with 'iconv -t utf-8'",
                          encoding);
            return false;
        }
    }
    return true;
}

static json_t *code_points(const char *encoding) {
    json_t *codes = json_array();
    for (int byte = 0; byte <= UINT8_MAX; byte++) {
        uint32_t code = REPLACEMENT_CHARACTER;
        decode(encoding, &(char){(char)byte}, 1, &code, &(size_t){1});
        json_array_append_new(codes, json_integer(code));
    }
    return codes;
}

json_t *describe_encodings(const pascal_outcome *compiled) {
    json_t *list = json_array();
    for (size_t i = 0; i < arrlenu(compiled->encodings); i++) {
        const char *encoding = compiled->encodings[i].name;
        const char *label = label_of(encoding);
        json_array_append_new(list, label != NULL ? json_string(label) : code_points(encoding));
    }
    return list;
}
