// Annotates a module in memory, as a compiler would before it hands its IR to LLVM, and shows the
// proof of one new fact.
//     c++ annotate.cpp $(pkg-config --cflags --libs irfacts) -o annotate && ./annotate
#include <iostream>
#include <irfacts.h>
#include <memory>
#include <string>

static bool print(void *stream, const char *bytes, size_t length)
{
    return static_cast<std::ostream *>(stream)->write(bytes, std::streamsize(length)).good();
}

static int complain(const IrfError &error)
{
    irf_error_write(&error, "first.ll", IRF_TEXT, {print, &std::cerr});
    return 2;
}

int main()
{
    const std::string text = "define i32 @first(ptr %p) {\n"
                             "  %x = load i32, ptr %p\n"
                             "  ret i32 %x\n"
                             "}\n";
    IrfError error;
    std::unique_ptr<IrfModule, decltype(&irf_module_delete)> module(
        irf_module_parse(text.data(), text.size(), "first.ll", nullptr, &error), irf_module_delete);
    IrfRequest request = {};
    request.command = IRF_ANNOTATE;
    if (!module || !irf_module_run(module.get(), &request, {print, &std::cout}, nullptr, &error))
        return complain(error);

    IrfProofs *proofs = irf_module_why(module.get(), "attr @first %p nonnull", &error);
    if (!proofs)
        return complain(error);
    std::cout << proofs->items[0].text;
    irf_proofs_delete(proofs);
}
