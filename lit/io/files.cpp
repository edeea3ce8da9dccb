// Calls, bytes and errors are counted by file and by call path, through stdio and iostreams too. A
// descriptor that is used again has its new file's name, and no contents reach the profile.
//
// RUN: rm -rf %t.d && mkdir %t.d && cd %t.d && export TALLY_IO=1
// RUN: %run-cxx %O %s && %rows io --sort name --filter %t.d --filter "not open" | FileCheck %s
// RUN: %rows io | FileCheck %s --check-prefix=PIPE
// RUN: not grep -r 'confidential' $TALLY_OUTPUT
// RUN: %tally report --io --filter .d/raw | FileCheck %s --check-prefix=TEXT
// RUN: %tally report --io --format csv | FileCheck %s --check-prefix=CSV
//
// CHECK: /copy kind=file calls=1 reads=0 writes=1 syncs=0 bytes_read=0 bytes_written=36
// CHECK: /iostream kind=file {{.*}} bytes_read=100000 bytes_written=100000
// CHECK: /raw kind=file calls=7 reads=2 writes=3 syncs=2 bytes_read=48 bytes_written=36 {{.*}} errors=0
// CHECK-DAG: paths symbol=useRaw {{.*}} path=main>useRaw>write calls=3
// CHECK: /reopened kind=file calls=1 reads=0 writes=1 syncs=0 bytes_read=0 bytes_written=4
// CHECK: /stdio kind=file {{.*}} bytes_read=0 bytes_written=12000
// CHECK: paths symbol=useStdio
// CHECK: file=[not open] kind=other calls=1 {{.*}} errors=1 would_block=0
// PIPE: file=pipe:[{{[0-9]+}}] kind=pipe calls=3 reads=2 writes=1 {{.*}} bytes_read=5 bytes_written=5 {{.*}} errors=1 would_block=1
// TEXT: 7 2 48 B 36 B {{.*}}/s {{.*}}/raw
// TEXT: 3 36 B main > useRaw > write files.cpp:
// CSV: file,kind,calls,reads,writes,syncs,bytes_read,bytes_written,time_ns,bytes_per_second,errors,would_block

#include "../Inputs/subject.h"

#include <cerrno>
#include <cstdio>
#include <fcntl.h>
#include <fstream>
#include <string>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <sys/uio.h>

char Room[100000];

KEPT void useRaw() {
  int File = open("raw", O_CREAT | O_RDWR | O_TRUNC, 0600);
  unlink("raw");
  REPEAT(3) Sink = write(File, "confidential", 12);
  Sink = fsync(File) + fdatasync(File);
  iovec Parts[] = {{Room, 4}, {Room, 8}};
  Sink = preadv(File, Parts, 2, 0) + pread(File, Room, 1, 1000);
  int Copy = open("copy", O_CREAT | O_WRONLY | O_TRUNC, 0600);
  off_t Start = 0;
  Sink = sendfile(Copy, File, &Start, 100);
  close(Copy);
  syscall(SYS_close, File);
}

KEPT void useStdio() {
  FILE *Stream = fopen("stdio", "w");
  REPEAT(1000) fprintf(Stream, "%s%s", "confi", "dential");
  fputs("more", freopen("reopened", "w", Stream));
  fclose(Stream);
}

KEPT void useIostreams() {
  std::ofstream("iostream") << std::string(sizeof(Room), 'x');
  std::ifstream("iostream").read(Room, sizeof(Room));
}

KEPT void usePipe() {
  int Ends[2];
  Sink = pipe2(Ends, O_NONBLOCK);
  Sink = write(Ends[1], "hello", 5);
  REPEAT(2) Sink = read(Ends[0], Room, 100);
  int Empty = errno;
  long Result = read(999, Room, 1);
  printf("%d %ld %d\n", Empty, Result, errno);
}

int main() {
  useRaw();
  useStdio();
  useIostreams();
  usePipe();
}
