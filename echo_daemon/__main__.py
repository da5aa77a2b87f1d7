from echo_daemon.doors.cli import main

main()
