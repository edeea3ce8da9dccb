// The only file that uses ncurses, which also restores the terminal after Ctrl-C and Ctrl-Z.

#include "driver/top/screen.h"

#include "driver/llvm_versions.h"
#include "driver/support/text.h"

#include "llvm/ADT/StringExtras.h"

#include <clocale>
#include <unistd.h>

// Its macros have names such as erase and move.
#define NCURSES_NOMACROS
#include <curses.h>

namespace tally::top {
namespace {

using analysis::SortKey;
using llvm::StringRef;
using Clock = std::chrono::steady_clock;

constexpr int EscapeKey = 27;
constexpr int RedrawKey = 'L' - '@'; // Ctrl-L

constexpr std::pair<char, StringRef> SortingKeys[] = {{'p', SortKey::Cpu},
                                                      {'s', SortKey::Self},
                                                      {'t', SortKey::Total},
                                                      {'c', SortKey::Calls},
                                                      {'n', SortKey::Name}};

/// Of the Select Graphic Rendition codes that writeInTone() writes. Colour N is pair N.
int attributesOf(StringRef Codes) {
  constexpr int FirstColourCode = 30;
  attr_t Attributes = A_NORMAL;
  for (StringRef Digits : llvm::split(Codes, ';')) {
    int Code = 0;
    llvm::to_integer(Digits, Code);
    if (Code > FirstColourCode)
      Attributes |= COLOR_PAIR(Code - FirstColourCode);
    else if (Code != 0)
      Attributes |= Code == 1 ? A_BOLD : A_DIM;
  }
  return static_cast<int>(Attributes);
}

/// Users' text has been escaped, so each escape sequence in Line is a tone.
void drawLine(int Row, StringRef Line) {
  move(Row, 0);
  clrtoeol();
  while (!Line.empty() && getcury(stdscr) == Row) {
    auto [Text, Rest] = Line.split("\033[");
    addnstr(Text.data(), static_cast<int>(Text.size()));
    attrset(attributesOf(Rest.split('m').first));
    Line = Rest.split('m').second;
  }
  attrset(A_NORMAL);
}

class Screen {
public:
  Screen(Watch &Processes, FrameOptions Options)
      : Processes(Processes), Options(std::move(Options)) {}

  void run(Clock::duration Interval) {
    for (Clock::time_point Due = Clock::now(); isatty(STDIN_FILENO) != 0;) {
      if (Clock::time_point Start = Clock::now(); Start >= Due) {
        if (!IsPaused)
          update();
        // Large profiles are read less often, which leaves the cores to the program.
        Due = Start + std::max(Interval, 4 * (Clock::now() - Start));
      }
      draw();
      auto Wait = std::chrono::ceil<std::chrono::milliseconds>(Due - Clock::now());
      timeout(static_cast<int>(std::max<int64_t>(Wait.count(), 0)));
      int Key = getch();
      if (Key == 'q' || Key == 'Q')
        return;
      press(Key);
    }
  }

private:
  void update() {
    Processes.update();
    const Sample &Now = Processes.latest();
    std::vector<int32_t> Ids = threadIdsOf(Now);
    if (Ids.empty() && !Now.Whole.Processes.empty())
      LastEnding = textOfFrame();
    if (!Ids.empty() && !llvm::is_contained(Ids, Options.Tid))
      Options.Tid = 0;
  }

  void pickNext(bool IsDown) {
    std::vector<int32_t> Ids = threadIdsOf(Processes.latest());
    Ids.push_back(0);
    size_t At = llvm::find(Ids, Options.Tid) - Ids.begin();
    Options.Tid = Ids[(At + (IsDown ? 1 : Ids.size() - 1)) % Ids.size()];
  }

  void press(int Key) {
    for (auto [Letter, Order] : SortingKeys) {
      if (Key == Letter) {
        Options.Shown.Rows.Sort = Order;
        Options.Shown.Rows.Metric.reset();
      }
    }
    if (Key == EscapeKey)
      Options.Shown.OnlyThreads.clear();
    if (Key == KEY_DOWN || Key == 'j' || Key == KEY_UP || Key == 'k')
      pickNext(Key == KEY_DOWN || Key == 'j');
    else if (Key == EscapeKey)
      Options.Tid = 0;
    else if (Key == RedrawKey)
      clearok(stdscr, true);
    Options.SinceStart ^= Key == 'a';
    Options.Shown.FullNames ^= Key == 'f';
    IsPaused ^= Key == ' ';
  }

  std::string textOfFrame() {
    Options.Shown.Width = std::max(COLS, 2) - 1;
    Options.Height = std::max(LINES, 2) - 1;
    return textFrom([&](llvm::raw_ostream &Out) {
      Out.enable_colors(true);
      writeFrame(Processes.latest(), Options, Out);
    });
  }

  /// With nothing left to show, how the last processes ended stays up.
  std::string textOfWaiting() const {
    std::string Text = "Waiting for a profiled process to start.\n";
    if (!LastEnding.empty())
      return Text + StringRef(LastEnding).split('\n').second.str();
    for (const Problem &One : Processes.problems())
      Text += "\n" + elide(printable(One.What), COLS);
    return Text;
  }

  std::string textOfKeys() const {
    std::string Text = IsPaused ? "PAUSED q:quit " : "q:quit ";
    for (auto [Letter, Order] : SortingKeys) {
      bool IsChosen = sortKeyOf(Processes.latest(), Options) == Order;
      Text +=
          std::string(IsChosen ? "[" : "") + Letter + ":" + Order.str() + (IsChosen ? "] " : " ");
    }
    return Text + "j/k:tid a:all f:names space:pause";
  }

  void draw() {
    bool IsEmpty = Processes.latest().Whole.Processes.empty();
    std::string Text = IsEmpty ? textOfWaiting() : textOfFrame();
    StringRef Rest = Text;
    for (int Row = 0; Row < LINES - 1; ++Row, Rest = Rest.split('\n').second)
      drawLine(Row, Rest.split('\n').first);
    drawLine(LINES - 1, StringRef(textOfKeys()).take_front(COLS - 1));
    mvchgat(LINES - 1, 0, -1, A_REVERSE, 0, nullptr);
    refresh();
  }

  Watch &Processes;
  FrameOptions Options;
  std::string LastEnding;
  bool IsPaused = false;
};

} // namespace

llvm::Error showOnScreen(Watch &Processes, FrameOptions Options,
                         std::chrono::duration<double> Interval) {
  std::setlocale(LC_CTYPE, "");
  SCREEN *Terminal = newterm(nullptr, stdout, stdin);
  if (!Terminal)
    return fail("cannot draw on this terminal: its type is unknown",
                "set TERM, or give --count for plain text");
  auto Restore = atScopeExit([&] {
    endwin();
    delscreen(Terminal);
  });
  cbreak();
  noecho();
  curs_set(0);
  keypad(stdscr, true);
  constexpr int EscapeDelayMs = 50;
  set_escdelay(EscapeDelayMs);
  if (wantsColour(llvm::outs()) && start_color() == OK && use_default_colors() == OK)
    for (short Colour = COLOR_RED; Colour <= COLOR_WHITE; ++Colour)
      init_pair(Colour, Colour, -1);
  Screen(Processes, std::move(Options)).run(std::chrono::duration_cast<Clock::duration>(Interval));
  return llvm::Error::success();
}

} // namespace tally::top
