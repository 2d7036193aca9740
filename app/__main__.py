from loanscope.cli import main

main(prog_name="loanscope")
