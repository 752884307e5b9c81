#include "reason/rule.h"

const RuleInfo rule_info[RULE_COUNT] = {
    {"NONE", OBSTACLE, "no rule applies", ""},
#define RULE(name, basis, wording) {#name, basis, wording, ""},
#define BLOCKED(name, wording, remedy) {#name, OBSTACLE, wording, remedy},
#include "reason/rules/all.def"
};
