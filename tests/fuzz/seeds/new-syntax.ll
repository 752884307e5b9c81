; Spellings of LLVM 23, and rare ones of 22.
target datalayout = "e-ve-pz1(far):32:32"

module asm(target_cpu: "x86-64")
    "nop"
    "nop"

@limits = constant [2 x double] [double -inf, double f0x400921FB54442D18]

define half @f(ptr addrspace("far") dead_on_return(8) %p, i32 %n) #0 align 4 prefalign(16) {
  %low = and i32 %n, 255
  %a = uitofp ninf i32 %low to half
  %b = fadd half %a, +nan(0x1)
  %c = atomicrmw elementwise add ptr addrspace("far") %p, <2 x i32> splat (i32 1) monotonic
  ret half %b
}

attributes #0 = { noipa memory(readwrite, target_mem: none) }

^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
