// Preloaded into a program on x64 Linux, this hides AVX-512, VNNI and AMX from it, so that it picks its AVX2 kernels.
// ONNX Runtime has no setting for that. The kernel makes CPUID fault, and the handler answers in its place.
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

#define EXTENDED_FEATURES 7
// That leaf's bits for AVX-512 and AMX.
#define HIDDEN_IN_EBX 0xdc230000u
#define HIDDEN_IN_ECX 0x00005842u
#define HIDDEN_IN_EDX 0x03c0010cu

typedef int Sigaction(int, const struct sigaction *, struct sigaction *);

// What the program wants done with faults. Node's WebAssembly relies on them.
static struct sigaction programs;

static int system_sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  return ((Sigaction *)dlsym(RTLD_NEXT, "sigaction"))(number, action, old);
}

static long allow_cpuid(int allowed) { return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed); }

static void answer_cpuid(greg_t *registers) {
  unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], a, b, c, d;
  allow_cpuid(1);
  __cpuid_count(leaf, subleaf, a, b, c, d);
  allow_cpuid(0);
  if (leaf == EXTENDED_FEATURES && subleaf == 0) b &= ~HIDDEN_IN_EBX, c &= ~HIDDEN_IN_ECX, d &= ~HIDDEN_IN_EDX;
  // AVX-VNNI and all that is newer.
  if (leaf == EXTENDED_FEATURES && subleaf > 0) a = b = c = d = 0;
  registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
  registers[REG_RIP] += 2;
}

static void on_fault(int number, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  const unsigned char *code = (const unsigned char *)registers[REG_RIP];
  if (info->si_code == SI_KERNEL && code[0] == 0x0f && code[1] == 0xa2) answer_cpuid(registers);
  else if (programs.sa_flags & SA_SIGINFO) programs.sa_sigaction(number, info, context);
  else system_sigaction(number, &programs, NULL);
}

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  if (number != SIGSEGV) return system_sigaction(number, action, old);
  if (old) *old = programs;
  if (action) programs = *action;
  return 0;
}

__attribute__((constructor)) static void start(void) {
  system_sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
  if (allow_cpuid(0) == 0) return;
  perror("This processor or kernel can't trap CPUID");
  _exit(1);
}
