const Included = 5;
