// A server with over a megabyte of code, which does not fit the processor's caches. It has 896
// kinds of request, of which a few are common and most are rare. Each has its own code to decode,
// check, apply and answer it, and for errors that hardly ever happen.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>
#include <vector>

#define KEPT __attribute__((noinline))

using Word = unsigned long;
constexpr unsigned Kinds = 896;
constexpr unsigned Fields = 6;

struct Session {
  std::array<Word, 4096> Store = {};
  std::array<unsigned char, 256> Reply = {};
  size_t ReplySize = 0;
  Word Errors = 0;
};
using Message = std::array<Word, Fields>;

KEPT void complain(Session &Client, const char *Problem, unsigned Kind, Word Detail) {
  char Line[80];
  Client.Errors +=
      std::snprintf(Line, sizeof(Line), "%s in request %u: %lu", Problem, Kind, Detail);
}

KEPT Word &lookUp(Session &Client, Word Key) {
  return Client.Store[(Key * 0x9e3779b97f4a7c15 >> 40) % Client.Store.size()];
}

KEPT void putNumber(Session &Client, Word Number) {
  for (; Number >= 0x80; Number >>= 7)
    Client.Reply[Client.ReplySize++] = static_cast<unsigned char>(Number | 0x80);
  Client.Reply[Client.ReplySize++] = static_cast<unsigned char>(Number);
}

/// Constants that differ for each kind of request keep the compiler from sharing their code.
constexpr Word saltOf(unsigned Kind, unsigned Field) {
  return ((Kind * Fields + Field + 1) * 0x2545f4914f6cdd1dUL) >> 34 | 1;
}

template <unsigned Kind> struct Request {
  KEPT static void decode(Word Bits, Message &Into) {
#pragma unroll
    for (unsigned Field = 0; Field < Fields; ++Field) {
      Bits = (Bits ^ Bits >> (7 + (Kind + Field) % 19)) * saltOf(Kind, Field);
      Into[Field] = Bits >> 20 & 0xffffff;
    }
  }

  KEPT static bool check(Session &Client, const Message &Given) {
    bool IsSound = true;
#pragma unroll
    for (unsigned Field = 0; Field < Fields; ++Field)
      if ((Given[Field] ^ saltOf(Kind, Field)) % 8191 == 0) {
        complain(Client, "a bad field", Kind, Given[Field]);
        IsSound = false;
      }
    return IsSound;
  }

  KEPT static void undo(Session &Client, const Message &Given) {
#pragma unroll
    for (unsigned Field = 0; Field < Fields; ++Field)
      lookUp(Client, Given[Field] + Kind) ^= saltOf(Kind, Field);
    complain(Client, "a conflict", Kind, Given[0]);
  }

  KEPT static void apply(Session &Client, Message &Given) {
#pragma unroll
    for (unsigned Field = 0; Field <= Kind % 3; ++Field) {
      Word &Held = lookUp(Client, Given[Field] + Kind);
      Held += Given[Field + 3] % saltOf(Kind, Field);
      Given[Field] = Held % 2 == 0 ? Held / 3 : Held ^ saltOf(Kind, Field + 3);
    }
  }

  KEPT static void answer(Session &Client, const Message &Given) {
    Client.ReplySize = 0;
#pragma unroll
    for (unsigned Field = 0; Field < 2 + Kind % 3; ++Field)
      putNumber(Client, (Given[Field] + saltOf(Kind, Field)) % 1000003);
  }

  static void serve(Session &Client, Word Bits) {
    Message Given;
    decode(Bits, Given);
    if (check(Client, Given))
      apply(Client, Given);
    else
      undo(Client, Given);
    answer(Client, Given);
  }
};

template <unsigned... Kind> constexpr auto handlersOf(std::integer_sequence<unsigned, Kind...>) {
  return std::array<void (*)(Session &, Word), Kinds>{Request<Kind>::serve...};
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? std::atoi(Arguments[1]) : 100;
  static constexpr auto Handlers = handlersOf(std::make_integer_sequence<unsigned, Kinds>());
  // By Zipf's law: the second kind comes half as often as the first, and so on.
  std::vector<double> Weights;
  for (unsigned Rank = 1; Rank <= Kinds; ++Rank)
    Weights.push_back(1.0 / Rank);
  std::discrete_distribution<unsigned> Choose(Weights.begin(), Weights.end());
  std::minstd_rand Random(1);
  std::vector<unsigned> Traffic(100'000);
  for (unsigned &Kind : Traffic)
    Kind = Choose(Random) * 331 % Kinds;

  static Session Client;
  Word Total = 0;
  for (int Round = 0; Round < Rounds; ++Round)
    for (unsigned Kind : Traffic) {
      Handlers[Kind](Client, Random());
      Total += Client.ReplySize + Client.Reply[0];
    }
  std::printf("%lu %lu\n", Total, Client.Errors);
}
