# SPDX-License-Identifier: GPL-3.0-or-later
# The views of arctally-report, on programs whose counts are known.
# shellcheck disable=SC2016 # jq has variables of its own.

# shellcheck source=tests/e2e/report.bash
source "$ROOT/tests/e2e/report.bash"
# shellcheck source=tests/e2e/mpi.bash
source "$ROOT/tests/e2e/mpi.bash"

readonly NAMED_CALLS='.functions | sort_by(.function, .calls)[] | "\(.function)=\(.calls)"'
readonly SHOP_CALLS='card=500 cash=250 check=30 check=200 clamp=230 is_even=6 is_odd=5 main=1 refund=0 restock=1 sell=1'

test_a_spool_is_enough_and_stays_as_it_is() {
    local view
    build_shop
    into spool ./shop
    rm shop ./*.o ./*.[ch]
    cp -a spool before
    find spool -printf '%p %T@ %C@\n' >times.before
    assert_answer "$SHOP_CALLS" "$NAMED_CALLS" functions spool
    for view in summary functions blocks calls ranks 'diff spool' 'callgrind -o -' 'html -o -' \
        'watch --count=1 --interval=0.01'; do
        # shellcheck disable=SC2086 # Some are several words.
        assert_status 0 arctally-report $view spool
        [[ -s stdout ]] || fail "$view printed nothing"
    done
    assert_same before spool
    find spool -printf '%p %T@ %C@\n' >times.after
    assert_same times.before times.after
}

test_text_is_short_and_csv_is_complete() {
    build_shop
    into spool ./shop 100000
    arctally-report functions --top=2 spool >text
    assert_matches text '^ *share +block executions +calls +place +function$'
    assert_eq 'sell card' "$(awk '/%/ { print $5 }' text | xargs)" 'the hottest'
    assert_matches text " 50,000 +shop.c:$(line_of 'long card' shop.c) +card$"
    assert_contains text '(8 more;'
    arctally-report functions --top=0 spool >text
    assert_lacks text 'refund|more'

    arctally-report functions --format=csv spool >csv
    assert_eq share,executions,work,calls,blocks,blocks_reached,file,line,function,symbol,artificial,object \
        "$(head -n 1 csv)"
    assert_eq 12 "$(wc -l <csv)" 'lines'
    assert_matches csv "^0,0,0,0,[1-9],0,$PWD/shop.c,[0-9]+,refund,refund,0,$PWD/shop.gcda$"
    arctally-report blocks --format=csv spool -o blocks.csv
    assert_answer $(($(wc -l <blocks.csv) - 1)) .facts.blocks summary spool
    assert_answer 3 '.blocks | length' blocks --top=3 spool
}

test_branches_have_their_bias_and_line() {
    build_shop
    into spool ./shop
    assert_answer "1000 0.9 [100,900] $PWD/shop.c sell" \
        ".blocks[] | select(.line == $(line_of rarely shop.c) and .bias and .function == \"sell\")
         | .count, .bias, .branches, .file, .function" blocks spool
    assert_answer $(($(line_of 'for (long sale' shop.c) + 1)) \
        '.blocks[] | select(.count == 1001) | .to_line' blocks spool
}

test_calls_name_their_targets() {
    local at_line='.calls[] | select(.caller == "sell" and .line == LINE) | .kind, .callee, .count'
    build_shop
    into spool ./shop
    assert_answer 'indirect card 500 indirect cash 250 indirect (unknown) 250' \
        "${at_line/LINE/$(line_of pay shop.c)}" calls spool
    assert_answer 'direct check 200' "${at_line/LINE/$(line_of 'check(sale)' shop.c)}" calls spool
    assert_answer "sell $PWD/shop.c restock $PWD/stock.c" \
        '.calls[] | select(.callee == "check") | .caller, .callee_file' calls spool
    assert_answer "restock 1 $PWD/stock.c abort 0 null" \
        '.calls[] | select(.callee | test("restock|abort")) | .callee, .count, .callee_file' calls spool

    build_shop -fno-profile-values -fno-vpt
    into edges ./shop
    assert_answer 'indirect (unknown) 1000' "${at_line/LINE/$(line_of pay shop.c)}" calls edges
}

test_cxx_names_are_demangled() {
    arctally g++ -O0 -fprofile-generate "$DATA/report/shapes.cc" -o shapes
    into spool ./shapes
    assert_answer '_ZN6shapes5twiceIiEET_S1_PKc 30' \
        '.functions[] | select(.function == "int shapes::twice<int>(int, char const*)")
         | .symbol, .calls' functions spool
    assert_answer 'shapes::dot::area() const 20 non-virtual thunk to shapes::square::area() const 10' \
        '.calls[] | select(.kind == "indirect") | .callee, .count' calls spool
    assert_answer "$(line_of 'square::square' "$DATA/report/shapes.cc")" \
        '.calls[] | select(.callee == "shapes::square::square(int)") | .callee_line' calls spool
    arctally-report functions --format=csv spool >csv
    assert_contains csv ',"double shapes::twice<double>(double, char const*)",'
}

test_a_dpi_gives_what_its_spool_does() {
    local view
    build_shop
    into spool PMI_RANK=0 ./shop
    into spool PMI_RANK=1 ./shop 10 5000
    arctally-merge -q -o all.dpi spool
    for view in functions blocks calls ranks 'ranks --table=hosts' 'summary --table=processes'; do
        # shellcheck disable=SC2086 # Some are several words.
        assert_eq "$(arctally-report $view --format=csv spool)" \
            "$(arctally-report $view --format=csv - <all.dpi)" "$view"
    done
    assert_answer '1 null 0' '.facts.busiest_rank, .facts.busiest_function, (.functions | length)' \
        ranks all.dpi 2>stderr
    assert_contains stderr 'report on the spool'
    assert_status 1 arctally-report functions --rank=1 all.dpi
    assert_contains stderr 'select from their spool'
    assert_status 1 arctally-report watch all.dpi
    assert_contains stderr 'only a spool can be watched'
}

test_a_tree_uses_its_gcno_files() {
    build_stock_shop -ftest-coverage
    ./shop
    assert_answer "$SHOP_CALLS" "$NAMED_CALLS" functions .
    assert_answer 'card 500 null cash 250 null' '.calls[] | .callee, .count, .line' calls . 2>stderr
    assert_contains stderr 'direct calls are missing'
    assert_status 1 arctally-report ranks .
    assert_contains stderr 'records no ranks'

    GCOV_PREFIX=$PWD/prefixed ./shop
    assert_answer "$SHOP_CALLS" "$NAMED_CALLS" functions prefixed
    mkdir notes
    mv ./*.gcno notes
    assert_answer "$SHOP_CALLS" "$NAMED_CALLS" functions --gcno-dir=notes prefixed

    build_stock_shop -ftest-coverage -fprofile-dir="$PWD/packed"
    ./shop
    assert_answer "$SHOP_CALLS" "$NAMED_CALLS" functions packed
}

test_a_tree_without_gcno_files_says_what_is_missing() {
    build_stock_shop
    mkdir tree
    ./shop
    mv ./*.gcda tree
    build_shop
    into spool ./shop
    assert_status 0 arctally-report functions tree
    assert_matches stderr 'no usable .gcno for 2 objects.*no names, lines, calls or blocks'
    assert_matches stdout '^ *share +counter sum +function$'
    assert_answer 'null null null' '.functions[0] | .calls, .executions, .file' functions tree
    assert_answer "$(ask .facts.work summary spool)" .facts.work summary tree
    assert_answer "counters sell" '.facts.basis, (.functions | max_by(.share_a) | .function)' \
        diff tree spool
    assert_status 0 arctally-report callgrind -o out tree
    assert_status 0 callgrind_annotate --auto=no out
    assert_contains stdout '???:shop.gcda#'
}

test_stock_objects_in_a_spool_use_their_gcno_files() {
    build_shop
    gcc -O0 -fprofile-generate -ftest-coverage -c stock.c
    arctally gcc -fprofile-generate shop.o stock.o -o shop
    into spool ./shop
    assert_answer "$SHOP_CALLS" "$NAMED_CALLS" functions spool
    assert_answer "$PWD/stock.c" '.calls[] | select(.callee == "restock") | .callee_file' calls spool
}

test_a_spool_and_its_merge_together_count_once() {
    build_shop -ftest-coverage
    into spool ./shop
    arctally-merge -q spool
    assert_answer "$SHOP_CALLS" "$NAMED_CALLS" functions .
}

test_an_edit_keeps_the_other_objects_counts() {
    local card='.functions[] | select(.function == "card") | .calls' once
    build_shop
    into spool ./shop
    once=$(ask "$card" functions spool)
    sed -i 's/return total;/if (total < 0) return 0; &/' stock.c
    build_shop
    into spool ./shop
    assert_answer $((2 * once)) "$card" functions spool 2>stderr
    assert_contains stderr 'stock.gcda: stale counts were left out'
}

test_selection_is_the_merges() {
    local card='.functions[] | select(.function == "card") | .calls'
    build_shop
    into spool ARCTALLY_LABEL=small PMI_RANK=0 SLURM_JOB_ID=7 ./shop 40
    into spool ARCTALLY_LABEL=large PMI_RANK=1 SLURM_JOB_ID=8 ./shop 4000
    assert_answer 2020 "$card" functions --host="$(uname -n)" spool
    assert_answer 20 "$card" functions --label='sm*' spool
    assert_answer 2000 "$card" functions --rank=1-3 spool
    assert_answer 20 "$card" functions --job=7 spool
    assert_status 1 arctally-report functions --host=elsewhere spool
    assert_contains stderr 'the selection matches none'
}

test_summary_tells_how_processes_ended() {
    local name
    for name in return_main abort sigkill; do
        arctally gcc -O0 -fprofile-generate "$DATA/cases/$name.c" -o $name
        into spool "./$name" || true
    done
    into spool ./return_main
    assert_answer '3 4 1' '.facts | .files, .runs, .hosts' summary spool
    assert_answer 'exit 0 running or killed signal 6 (Aborted)' '.endings[].ending' summary spool
    assert_answer './return_main 2' '.processes[0] | .module, .runs' summary spool
    assert_answer 'short failed unfinished' '.warnings[].code' summary spool
    arctally-report summary spool >text
    assert_matches text '^- 1 of 3 processes ended by a signal'
    arctally-report summary --format=csv spool >csv
    assert_matches csv '^runs,4$'
}

test_a_library_is_not_another_run() {
    build_shop -fPIC
    arctally gcc -shared -fprofile-generate stock.o -o libstock.so
    arctally gcc -fprofile-generate shop.o ./libstock.so -o shop
    into spool PMI_RANK=0 ./shop
    into spool PMI_RANK=0 ./shop
    assert_answer '2 2 1' '.facts.files, .facts.runs, .endings[].processes' summary spool
    assert_answer "2 $(ask .facts.work summary spool)" '.ranks[] | .runs, .work' ranks spool
}

test_a_shared_return_is_not_charged_to_a_line_that_never_ran() {
    printf '%s\n' 'int check(int x)' '{' '    if (x < 0)' '        return -1;' '    return x;' '}' \
        'int main(void) { return check(0); }' >check.c
    arctally gcc --coverage check.c -o app
    into spool ./app
    assert_answer '3 5 6' '[.blocks[] | select(.function == "check" and .count > 0).line] | sort[]' blocks spool
}

test_summary_has_reach_and_working_set() {
    build_shop
    into spool ./shop 1000000
    assert_answer '11 10 sell' '.facts | .functions, .functions_reached, .hottest_function' summary spool
    assert_answer '' '.warnings[]' summary spool
    arctally-report blocks --format=json spool >blocks.json
    assert_answer "$(jq -r '[.blocks[].count] | add as $all | [foreach .[] as $count (0; . + $count;
            select(. - $count < 0.9 * $all) | $count)] | "\(length) \(last)"' blocks.json)" \
        '.working_set[] | select(.share == 0.9) | .blocks, .least_count' summary spool
}

test_summary_warns_of_poor_training() {
    local rank
    seq 60 | sed 's/.*/int idle&(void) { return &; }/' >idle.c
    echo 'int spare(void) { return 0; }' >spare.c
    echo 'int main(int n, char **w) { for (volatile int i = 0; n > 1 && i < 1000000; i++); }' >main.c
    arctally gcc -O0 -fprofile-arcs main.c idle.c spare.c -o app
    into spool PMI_RANK=0 ./app long
    for rank in 1 3 4; do
        into spool PMI_RANK=$rank ./app
    done
    assert_answer 'narrow low-reach idle-objects no-values lopsided missing-ranks' \
        '.warnings[].code' summary spool
    assert_contains answer.json 'Rank 2 has no counts'
    ./app
    assert_answer empty '.warnings[].code' summary app-idle.gcda
}

test_an_unbalanced_job_names_its_rank_and_function() {
    arctally mpicc.mpich -O2 -fno-inline -fprofile-generate "$DATA/report/lopsided.c" -o app
    ARCTALLY_DIR=$PWD/spool mpiexec_mpich -n 4 ./app
    assert_answer "4 2 refine $(uname -n)" \
        '.facts | .ranks, .busiest_rank, .busiest_function, .busiest_host' ranks spool
    assert_answer '80000 25000' '.facts | .most - .least, .mean - .least' ranks spool
    assert_answer 'refine 60000 2' '.functions[0] | .function, .excess, .most_rank' ranks spool
    assert_answer '-5000 0' '.functions[] | select(.function == "read_input") | .excess, .most_rank' \
        ranks spool
    assert_answer '2 0 1 3' '.ranks[].rank' ranks spool
    arctally-report ranks spool >text
    assert_matches text '^Busiest rank +2$'
    assert_matches text '^Mostly because of +refine$'
}

on_host() { # NAME COMMAND...
    unshare --user --map-root-user --uts sh -c 'hostname "$0" && exec "$@"' "$@"
}

test_ranks_are_summed_by_host() {
    on_host probe true || skip 'no namespaces'
    build_shop
    export ARCTALLY_DIR=$PWD/spool
    PMI_RANK=0 on_host east ./shop 1000
    PMI_RANK=1 on_host east ./shop 3000
    PMI_RANK=2 on_host west ./shop 9000
    PMI_RANK=0 on_host west ./shop 0
    on_host login ./shop
    assert_answer 'west 2 2 east 2 1 login 0 null' '.hosts[] | .host, .ranks, .busiest_rank' ranks spool
    assert_answer 'west 1 east 1 east,west 2' '.ranks[] | .host, .runs' ranks spool
    assert_answer 3 .facts.hosts summary spool
}

test_diff_scores_the_overlap() {
    build_shop
    into once ./shop
    into twice ./shop
    into twice ./shop
    into other ./shop 100 3000
    assert_answer 1 .facts.overlap diff --min-overlap=100% once twice

    arctally-report blocks --format=json once >a.json
    arctally-report blocks --format=json other >b.json
    assert_answer "$(jq -s '[.[].blocks[]] | group_by([.file, .function, .block])
                            | map(map(.share) | min) | add * 1000 | round' a.json b.json)" \
        '.facts.overlap * 1000 | round' diff once other
    assert_answer 'sell 1 1' '.functions[0] | .function, .calls_a, .calls_b' diff once other
    assert_answer 1000 '.facts.overlap + ([.functions[].difference] | add) | . * 1000 | round' \
        diff once other
    assert_status 0 arctally-report diff --min-overlap=0.05 once other
    assert_status 1 arctally-report diff --min-overlap=90% once other
    assert_matches stdout '^Overlap +[0-9.]+%$'
    assert_contains stderr 'less than --min-overlap=90%'
}

test_diff_follows_functions_to_another_checkout() {
    build_shop
    into old ./shop
    mkdir moved
    cp ./*.[ch] moved
    cd moved || return
    sed -i -e '1a/* Every line moves. */' -e 's/refund/repay/' \
        -e 's/return price + 1;/if (price < 0) abort(); &/' shop.c
    build_shop
    into new ./shop
    assert_answer 'card changed refund only in A repay only in B' \
        '.functions[] | select(.state) | .function, .state' diff ../old new
    assert_answer true '.facts.overlap | . > 0.6 and . < 0.9' diff ../old new
}

# Prints the cost that callgrind_annotate gives a function.
annotated() { # FUNCTION [OPTION...]
    callgrind_annotate --auto=no --threshold=100 "${@:2}" "$HOME/out" >"$HOME/annotated" 2>"$HOME/stderr"
    assert_empty "$HOME/stderr"
    awk -v name="$1" '$NF ~ "(^|[/ ])" name "$" { gsub(",", ""); print $1 }' "$HOME/annotated"
}

test_callgrind_annotate_reads_the_export() {
    local heat='.functions[] | select(.function | test("^(NAMES)$")) | .executions' total
    build_shop
    into spool ./shop
    arctally-report callgrind -o out spool
    total=$(ask .facts.executions summary spool)
    mkdir elsewhere
    cd elsewhere || return
    assert_eq "$total" "$(annotated TOTALS)" 'the total'
    assert_eq "$(ask "${heat/NAMES/sell}" functions ../spool)" "$(annotated shop.c:sell)" 'sell alone'
    assert_between $((total - 2)) $((total + 2)) "$(annotated shop.c:main --inclusive=yes)" 'main'
    assert_eq "$(ask "[${heat/NAMES/is_even|is_odd}] | add" functions ../spool)" \
        "$(annotated shop.c:is_even --inclusive=yes)" 'the recursion'
    callgrind_annotate --auto=yes ../out >listing
    assert_matches listing '=> .*shop.c:card \(500x\)'
    assert_matches listing '^ *1,000 .*rarely'
}

test_make_goes_on_without_jansson() {
    mkdir include
    echo '#error not installed' >include/jansson.h
    make -C "$ROOT" -n BUILD="$PWD/build" CPPFLAGS="-I$PWD/include" >plan
    assert_contains plan 'Skipping arctally-report'
    assert_contains plan bin/arctally-merge
    assert_lacks plan 'report/main|bin/arctally-report'
}
