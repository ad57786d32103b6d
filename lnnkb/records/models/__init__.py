"""What a record may say. These models are the source of schema/; only compiling and tooling import them."""
