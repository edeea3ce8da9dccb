// All connections of one listener are one row on each side, in a forked worker too.
//
// RUN: %tally-cc %s -o %t && env TALLY_IO=1 %t > %t.port
// RUN: %rows io --sort name --filter socket: | FileCheck %s -DPORT=$(cat %t.port)
//
// CHECK: file=socket:tcp at 127.0.0.1:[[PORT]] kind=socket calls=5 reads=5 writes=0 syncs=0 bytes_read=20
// CHECK: file=socket:tcp to 127.0.0.1:[[PORT]] kind=socket calls=5 reads=0 writes=5 {{.*}} bytes_written=20
// CHECK: file=socket:unix kind=socket calls=2 reads=1 writes=1 syncs=0 bytes_read=6 bytes_written=6

#define _GNU_SOURCE
#include "../Inputs/subject.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>

int main(void) {
  char Room[4];
  struct sockaddr_in Address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
  socklen_t Size = sizeof(Address);
  int Listener = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(Listener, (struct sockaddr *)&Address, Size) != 0 || listen(Listener, 1) != 0)
    return 1;
  getsockname(Listener, (struct sockaddr *)&Address, &Size);
  REPEAT(5) {
    int Client = socket(AF_INET, SOCK_STREAM, 0);
    connect(Client, (struct sockaddr *)&Address, Size);
    int Served = accept(Listener, NULL, NULL);
    send(Client, "ping", 4, 0);
    if (Round < 4)
      recv(Served, Room, 4, MSG_WAITALL);
    else if (fork() == 0)
      _exit(read(Served, Room, 4) != 4);
    close(Client);
    close(Served);
  }
  wait(NULL);

  int Pair[2];
  socketpair(AF_UNIX, SOCK_DGRAM, 0, Pair);
  struct iovec Three = {Room, 3};
  struct mmsghdr Two[] = {{{.msg_iov = &Three, .msg_iovlen = 1}},
                          {{.msg_iov = &Three, .msg_iovlen = 1}}};
  sendmmsg(Pair[0], Two, 2, 0);
  recvmmsg(Pair[1], Two, 2, 0, NULL);
  printf("%d\n", ntohs(Address.sin_port));
}
