// Runs a command on a Linux that refuses to change any resource limit, as macOS does for some.
// Usage: no_setrlimit PROGRAM [ARGUMENT...]

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(field, skip) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field) + skip)
#define IF_EQUAL(value, then, otherwise) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, then, otherwise)

int main(int argc, char **argv) {
  // prlimit64 only reads a limit when its third argument is null.
  struct sock_filter rules[] = {
      LOAD(nr, 0),      IF_EQUAL(SYS_prlimit64, 0, 4),
      LOAD(args[2], 0), IF_EQUAL(0, 0, 3),
      LOAD(args[2], 4), IF_EQUAL(0, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
  };
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (argc > 1 && !prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) {
    execvp(argv[1], argv + 1);
  }
  perror("no_setrlimit");
  return 1;
}
