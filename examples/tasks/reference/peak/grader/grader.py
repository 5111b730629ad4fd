from peak import peak

input()
print(peak([int(word) for word in input().split()]))
