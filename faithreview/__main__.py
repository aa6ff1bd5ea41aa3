from faithreview.cli import main

main(prog_name="faithreview")
