// `tally view` writes the page, prints its path and opens it. Where it cannot, it keeps the page
// and says where that is.
//
// RUN: %tally-cc %s -o %t && %t && %tally export --format html -o %t.html
// RUN: mkdir "%t.a b" && env TMPDIR="%t.a b" BROWSER='cmp %t.html' %tally view > %t.path
// RUN: stat -c '%%a %%n' "$(cat %t.path)" | FileCheck %s --check-prefix=PRIVATE
// PRIVATE: 600 {{.*}}.a b/tally-{{.*}}.html
//
// The first of a list that works is used.
// RUN: env BROWSER='%t.none:false:cp %%s %t.copy:touch %t.late' %tally view -o %t.named
// RUN: cmp %t.html %t.named && cmp %t.html %t.copy && not ls %t.late
//
// RUN: mkdir %t.bin && ln -s "$(which echo)" %t.bin/xdg-open
// RUN: env DISPLAY=none PATH=%t.bin %tally view -o %t.named | uniq -d | count 1
//
// RUN: not env -u DISPLAY %tally view -o %t.kept 2>&1 | FileCheck %s --check-prefix=REMOTE
// RUN: cmp %t.html %t.kept
// REMOTE: error: cannot open a browser: there is no display
// REMOTE: note: the page is in '{{.*}}.kept'
//
// RUN: not env BROWSER=false %tally view -o %t.kept 2>&1 | FileCheck %s --check-prefix=FAILED
// FAILED: error: cannot open a browser: 'false' is missing or failed
//
// RUN: not env TMPDIR=%t.none %tally view 2>&1 | FileCheck %s --check-prefix=FOLDER
// FOLDER: error: cannot make a temporary file for the page
//
// RUN: not env BROWSER=true %tally view -o %t.kept %t.none && cmp %t.html %t.kept

int main(void) { return 0; }
