#include "text/keyword.h"

#include <stdlib.h>

#include "ir/dialect.h"
#include "ir/module.h"

/* Words that share a meaning are parted by spaces. A `+` in front of one adds 1 to the meaning, for
 * it and those after it. */
typedef struct {
    const char *spellings;
    Keyword keyword;
} KeywordRow;

// clang-format off
#define AS_TYPE_ROW(name, spelling, bits) {spelling, {WORD_TYPE, 0, TYPE_INDEX_##name}},
static const KeywordRow rows[] = {
    {"void", {WORD_TYPE, 0, TYPE_INDEX_VOID}},
    {"ptr", {WORD_TYPE, 0, TYPE_INDEX_PTR}},
    IRF_PLAIN_TYPES(AS_TYPE_ROW)

    {"nuw", {WORD_FLAG, 0, FLAG_NUW}},
    {"nsw nusw", {WORD_FLAG, 0, FLAG_NSW}},
    {"inbounds", {WORD_FLAG, 0, FLAG_INBOUNDS | FLAG_NSW}},
    {"exact", {WORD_FLAG, 0, FLAG_EXACT}},
    {"disjoint", {WORD_FLAG, 0, FLAG_DISJOINT}},
    {"nneg", {WORD_FLAG, 0, FLAG_NNEG}},
    {"samesign", {WORD_FLAG, 0, FLAG_SAMESIGN}},
    {"fast nnan ninf", {WORD_FLAG, 0, FLAG_FAST_MATH}},
    {"nsz arcp contract afn reassoc", {WORD_FLAG, 0, 0}},
    {"tail", {WORD_TAIL, 0, FLAG_TAIL}},
    {"musttail", {WORD_TAIL, 0, FLAG_MUSTTAIL}},
    {"notail", {WORD_TAIL, 0, 0}},

    {"true +false +null +none +undef", {WORD_CONSTANT, 0, CONSTANT_TRUE}},
    {"poison", {WORD_CONSTANT, RELEASE_OF_POISON, CONSTANT_POISON}},
    {"zeroinitializer +c +asm", {WORD_CONSTANT, 0, CONSTANT_ZERO}},
    {"splat", {WORD_CONSTANT, 18, CONSTANT_SPLAT}},
    {"ptrauth +blockaddress +dso_local_equivalent no_cfi", {WORD_CONSTANT, 0, CONSTANT_PTRAUTH}},

    {"zeroext signext inreg noinline alwaysinline inlinehint cold hot minsize optsize uwtable ssp "
     "sspreq sspstrong alignstack elementtype jumptable nocf_check noduplicate noext nomerge "
     "noimplicitfloat noprofile noredzone nonlazybind nodivergencesource nosanitize_bounds "
     "nosanitize_coverage optforfuzzing optdebug safestack sanitize_address sanitize_alloc_token "
     "sanitize_hwaddress sanitize_memtag sanitize_memory sanitize_numerical_stability "
     "sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack "
     "skipprofile speculative_load_hardening swiftasync swiftself coro_elide_safe "
     "coro_only_destroy_when_complete disable_sanitizer_instrumentation fn_ret_thunk_extern "
     "hybrid_patchable", {WORD_OTHER_ATTR, 0, OTHER_ATTR_IGNORED}},
    {"nocreateundeforpoison", {WORD_OTHER_ATTR, 22, OTHER_ATTR_IGNORED}},
    {"denormal_fpenv flatten nooutline", {WORD_OTHER_ATTR, 23, OTHER_ATTR_IGNORED}},
    {"allockind", {WORD_OTHER_ATTR, 15, OTHER_ATTR_ALLOCKIND}},
    {"allocsize +nocapture +vscale_range", {WORD_OTHER_ATTR, 0, OTHER_ATTR_ALLOCSIZE}},
    {"argmemonly +inaccessiblememonly +inaccessiblemem_or_argmemonly",
     {WORD_OLD_PLACES, 4, PLACES_ARGUMENT}},

    {"external +internal private +linkonce_odr weak_odr available_externally "
     "+weak linkonce common appending +extern_weak", {WORD_LINKAGE, 0, LINKAGE_EXTERNAL}},
    {"unordered +monotonic +acquire +release +acq_rel +seq_cst",
     {WORD_ORDERING, 0, ORDER_UNORDERED}},

    {"ccc", {WORD_CONVENTION, 0, 0}},
    {"fastcc +coldcc +ghccc", {WORD_CONVENTION, 0, 8}},
    {"webkit_jscc +anyregcc +preserve_mostcc +preserve_allcc +swiftcc +cxx_fast_tlscc +tailcc "
     "+cfguard_checkcc +swifttailcc +preserve_nonecc", {WORD_CONVENTION, 0, 12}},
    {"x86_stdcallcc +x86_fastcallcc +arm_apcscc +arm_aapcscc +arm_aapcs_vfpcc +msp430_intrcc "
     "+x86_thiscallcc +ptx_kernel +ptx_device", {WORD_CONVENTION, 0, 64}},
    {"spir_func +spir_kernel +intel_ocl_bicc +x86_64_sysvcc +win64cc x86_64_win64cc "
     "+x86_vectorcallcc +hhvmcc +hhvm_ccc +x86_intrcc +avr_intrcc +avr_signalcc",
     {WORD_CONVENTION, 0, 75}},
    {"amdgpu_vs +amdgpu_gs +amdgpu_ps +amdgpu_cs +amdgpu_kernel +x86_regcallcc +amdgpu_hs",
     {WORD_CONVENTION, 0, 87}},
    {"amdgpu_ls +amdgpu_es +aarch64_vector_pcs +aarch64_sve_vector_pcs", {WORD_CONVENTION, 0, 95}},
    {"amdgpu_gfx", {WORD_CONVENTION, 0, 100}},
    {"aarch64_sme_preservemost_from_x0 +aarch64_sme_preservemost_from_x2 +amdgpu_cs_chain "
     "+amdgpu_cs_chain_preserve +m68k_rtdcc +graalcc", {WORD_CONVENTION, 0, 102}},
    {"riscv_vector_cc +aarch64_sme_preservemost_from_x1 +riscv_vls_cc", {WORD_CONVENTION, 0, 110}},
    {"amdgpu_gfx_whole_wave +cheriot_compartmentcallcc +cheriot_compartmentcalleecc "
     "+cheriot_librarycallcc", {WORD_CONVENTION, 0, 124}},

    {"to target module source_filename deplibs x86_mmx global constant alias ifunc define declare "
     "attributes uselistorder uselistorder_bb externally_initialized addrspace "
     "+dso_preemptable default dllimport dllexport unnamed_addr local_unnamed_addr "
     "+hidden protected +dso_local +thread_local +comdat +section partition gc code_model "
     "+prefix prologue personality", {WORD_RESERVED, 0, RESERVED_OTHER}},
    {"prefalign", {WORD_RESERVED, 23, RESERVED_WITH_GROUP}},
};
#undef AS_TYPE_ROW
// clang-format on

static void add(Keywords *keywords, Str spelling, Keyword keyword)
{
    char padded[8] = {0};
    memcpy(padded, spelling.bytes, MIN_OF(spelling.length, sizeof padded));
    uint64_t head = word_head(padded, spelling.length);
    uint32_t i = keyword_home(head, spelling.length);
    while (keywords->slots[i].length)
        i = (i + 1) % KEYWORD_SLOTS;
    assert(keywords->count < MOST_KEYWORDS);
    keywords->slots[i] = (KeywordSlot){head, (uint16_t)spelling.length, keywords->count, keyword};
    keywords->spellings[keywords->count++] = spelling.bytes;
}

static void add_row(Keywords *keywords, KeywordRow row)
{
    for (const char *at = row.spellings; *at; at += *at == ' ') {
        if (*at == '+') {
            at++;
            row.keyword.meaning++;
        }
        Str spelling = {at, strcspn(at, " ")};
        add(keywords, spelling, row.keyword);
        at += spelling.length;
    }
}

static void add_short_types(Keywords *keywords)
{
    static const char heads[][8] = {"ptr ", "ptr,", "ptr)", "i64 ", "i64,", "i32 ",
                                    "i32,", "i16 ", "i16,", "i8, ", "i8 %", "i8 0",
                                    "i8 1", "i8 n", "i1 %", "i1 t", "i1 f", "i1 n"};
    for (size_t i = 0; i < COUNT_OF(keywords->short_types); i++)
        keywords->short_types[i].head = (uint32_t)word_at(heads[0]); /* matches in one slot only */
    for (size_t i = 0; i < COUNT_OF(heads); i++) {
        bool is_pointer = heads[i][0] == 'p';
        uint8_t length = (uint8_t)strcspn(heads[i], " ,)");
        ShortType type = {(uint32_t)word_at(heads[i]),
                          is_pointer ? TYPE_INDEX_PTR : (uint8_t)strtoul(heads[i] + 1, NULL, 10),
                          length, length + (heads[i][length] == ' '),
                          is_pointer ? RELEASE_OF_OPAQUE_POINTERS : 0};
        keywords->short_types[short_type_slot(type.head)] = type;
    }
}

/* The common words go in first, so that they get their home slots. */
void keywords_init(Keywords *keywords)
{
    add_short_types(keywords);
    for (unsigned op = OP_ADD; op < OP_COUNT; op++)
        add(keywords, str_of(op_info[op].spelling), (Keyword){WORD_OPCODE, 0, (uint16_t)op});
    for (unsigned attr = 0; attr < ATTR_COUNT; attr++)
        add(keywords, str_of(attr_spelling[attr]),
            (Keyword){WORD_ATTR, (uint8_t)attr_release(attr), (uint16_t)attr});
    for (size_t i = 0; i < COUNT_OF(predicate_spelling); i++)
        if (predicate_spelling[i])
            add(keywords, str_of(predicate_spelling[i]), (Keyword){WORD_PREDICATE, 0, (uint16_t)i});
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        add_row(keywords, rows[i]);
}
