CONSTANT (name smallest_load, value 15);
