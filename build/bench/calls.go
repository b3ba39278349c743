package main

func timeAllCalls(h *home) {}
