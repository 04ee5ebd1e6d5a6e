from django.db import models


class Publisher(models.Model):
    name = models.CharField(max_length=80)
    city = models.CharField(max_length=80)

    def __str__(self) -> str:
        return self.name


class Book(models.Model):
    title = models.CharField(max_length=120)
    publisher = models.ForeignKey(Publisher, models.CASCADE)
    price = models.DecimalField(max_digits=6, decimal_places=2)
    in_stock = models.BooleanField(default=True)
    cover = models.FileField(upload_to="run/covers", blank=True)

    def __str__(self) -> str:
        return self.title


class Customer(models.Model):
    company = models.CharField(max_length=80)
    email = models.EmailField()
    delivery_address = models.TextField()

    def __str__(self) -> str:
        return self.company


class Order(models.Model):
    customer = models.ForeignKey(Customer, models.CASCADE)
    placed_on = models.DateField()
    status = models.CharField(
        max_length=12, choices=[(s, s.title()) for s in ("pending", "shipped", "cancelled")]
    )

    def __str__(self) -> str:
        return f"Order {1000 + self.pk}"


class OrderLine(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    book = models.ForeignKey(Book, models.CASCADE)
    quantity = models.PositiveIntegerField()


class Coupon(models.Model):
    code = models.CharField(max_length=20)
    percent_off = models.PositiveIntegerField()
    expires_on = models.DateField()

    def __str__(self) -> str:
        return self.code
