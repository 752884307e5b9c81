#include "report/findings.h"

#include "ir/name.h"
#include "report/json_ir.h"
#include "support/printable.h"

/* Without debug information, the function and the instruction say where. */
static void put_remark(Buffer *out, const Function *function, Str file, const Remark *remark,
                       const char *severity)
{
    if (remark->place.line) {
        put_place(out, remark->place);
        put_format(out, ":%u: %s: ", MAX_OF(remark->place.column, 1U), severity);
    } else {
        put_printable(out, file);
        put_format(out, ": %s: in ", severity);
        put_function_name(out, function);
        put(out, " at ");
        put_str(out, remark->instruction);
        put(out, ": ");
    }
    put_printable(out, remark->message);
}

void report_findings_text(Buffer *out, const Module *module, Str file, Findings findings)
{
    for (uint32_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        const Function *function = function_at(module, finding->function);
        put_remark(out, function, file, &finding->fault, "warning");
        put_format(out, " [%s]\n", lint_info[finding->kind].identifier);
        put_remark(out, function, file, &finding->cause, "note");
        put_char(out, '\n');
    }
}

static void json_remark(Json *json, const Remark *remark)
{
    json_str(json, "message", remark->message);
    json_str(json, "instruction", remark->instruction);
    json_place(json, "source", remark->place);
}

void report_findings_json(Json *json, const Module *module, Findings findings)
{
    for (uint32_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        json_open_object(json, NULL);
        json_string(json, "check", lint_info[finding->kind].identifier);
        json_function_name(json, "function", function_at(module, finding->function));
        json_remark(json, &finding->fault);
        json_open_object(json, "cause");
        json_remark(json, &finding->cause);
        json_close_object(json);
        json_close_object(json);
    }
}
