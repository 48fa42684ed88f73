"""All that is particular to Qwen Code."""
