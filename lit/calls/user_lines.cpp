// A call that was inlined from system headers is a site on the user's line, so two lock_guards are
// two sites. A header of the user's own keeps its lines.
//
// RUN: mkdir -p %t.d/theirs %t.d/mine && cd %t.d
// RUN: echo 'inline void theirs() { getppid(); }' > theirs/theirs.h
// RUN: echo 'inline void mine() { getuid(); }' > mine/mine.h
// DEFINE: %{build} = %tally-cxx -O2 -isystem theirs -I mine %s -o %t \
// DEFINE:   -include unistd.h -include mine.h -include theirs.h
// RUN: %{build} && %t && %facts | FileCheck %s
// RUN: %{build} -g && %t && %facts | FileCheck %s
// RUN: %if lld-plugins %{ %{build} -flto=thin && %t && %facts | FileCheck %s %}

#include <mutex>
#include <unistd.h>

void mine();
void theirs();

std::mutex First, Second;

int main() {
  // CHECK-DAG: site main -> pthread_mutex_lock native calls=1 line=[[#@LINE+1]]{{$}}
  std::lock_guard<std::mutex> Outer(First);
  for (int I = 0; I < 300; ++I)
    // CHECK-DAG: site main -> pthread_mutex_lock native calls=300 line=[[#@LINE+1]]{{$}}
    std::lock_guard<std::mutex> Inner(Second);
  // CHECK-DAG: site main -> getppid native calls=1 line=[[#@LINE+1]]{{$}}
  theirs();
  // CHECK-DAG: site main -> getuid native calls=1 line=1{{$}}
  mine();
}
