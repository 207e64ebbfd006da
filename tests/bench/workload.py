"""What the interpreter runs in the benchmark: a little of many modules."""
import argparse, collections, decimal, difflib, hashlib, json, pickle, random, re, zlib

random.seed(1)
rows = [{"id": n, "name": "row%d" % n, "value": random.random()} for n in range(2000)]
text = json.dumps(rows)
assert pickle.loads(zlib.decompress(zlib.compress(pickle.dumps(rows)))) == json.loads(text)
words = collections.Counter(re.findall(r"[a-z]+\d*", text))
total = sum(decimal.Decimal(row["id"]) / 7 for row in rows)
ratio = difflib.SequenceMatcher(None, text[:2000], text[500:2500]).ratio()
argparse.ArgumentParser().parse_args([])
print(len(words), total, ratio, hashlib.sha256(text.encode()).hexdigest())
