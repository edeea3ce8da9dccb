// A small server for the second tutorial. Two workers answer requests over sockets, and a third
// thread saves the table of sessions every so often. The program is its own client.

#include <atomic>
#include <cstdio>
#include <mutex>
#include <sys/socket.h>
#include <thread>
#include <unistd.h>
#include <vector>

std::mutex SessionsLock;
std::vector<long> Sessions(100'000);
std::atomic<bool> IsStopping;

[[gnu::noinline]] long handle(long Session) {
  std::lock_guard<std::mutex> Guard(SessionsLock);
  return ++Sessions[Session % Sessions.size()];
}

[[gnu::noinline]] void serve(int Socket) {
  for (long Request = 0; read(Socket, &Request, sizeof(Request)) > 0;) {
    long Answer = handle(Request);
    send(Socket, &Answer, sizeof(Answer), 0);
  }
}

[[gnu::noinline]] void save(const std::vector<long> &Table) {
  FILE *File = std::fopen("sessions.txt", "w");
  for (long Requests : Table)
    std::fprintf(File, "%ld\n", Requests);
  std::fclose(File);
}

[[gnu::noinline]] void checkpoint() {
  std::unique_lock<std::mutex> Guard(SessionsLock);
  std::vector<long> Copy = Sessions;
  save(Copy);
}

[[gnu::noinline]] void actAsClient() {
  int Ends[2];
  socketpair(AF_UNIX, SOCK_STREAM, 0, Ends);
  std::thread Worker(serve, Ends[1]);
  for (long Request = 0, Answer = 0; Request < 1000; ++Request) {
    send(Ends[0], &Request, sizeof(Request), 0);
    recv(Ends[0], &Answer, sizeof(Answer), 0);
    usleep(300);
  }
  close(Ends[0]);
  Worker.join();
}

int main() {
  std::thread Saver([] {
    for (; !IsStopping; usleep(15'000))
      checkpoint();
  });
  std::thread Second(actAsClient);
  actAsClient();
  Second.join();
  IsStopping = true;
  Saver.join();
  std::puts("answered 2,000 requests");
}
