"""Review in the browser. Only `loanscope serve` has it: the Datasette plugin cannot write."""
